#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| scathe_fuzz::run(mangling::formula, input));
