#!/bin/sh
# Runs each built fuzzer for a while, and shows its log only if it finds something: run.sh SECONDS FUZZER ...
seconds=$1
shift
# Lua frees late, so libFuzzer would stop to look for a leak after most inputs. Leaks still show at exit.
for name; do
    fuzzer=.build/fuzz/$name
    if ! "$fuzzer" -max_total_time="$seconds" -max_len=2048 -timeout=20 -detect_leaks=0 -dict=tests/fuzz/words.dict \
        -artifact_prefix="$fuzzer." "$fuzzer.corpus" >"$fuzzer.log" 2>&1; then
        tail -n 60 "$fuzzer.log"
        exit 1
    fi
    echo "$name: $(tail -n 1 "$fuzzer.log")"
done
