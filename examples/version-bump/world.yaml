users: {alice: {name: Alice Ames}}
repos:
  acme/app:
    files:
      README.md: "# App\n"
      VERSION: "1.0.0\n"
