// For the TypeScript sources. scripts/lint checks the JavaScript.
import typescript from "typescript-eslint";

export default typescript.configs.recommended;
