#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| ghsim_fuzz::template(bytes));
