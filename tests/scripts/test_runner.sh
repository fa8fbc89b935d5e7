#!/usr/bin/env bash
# A crash fails a test that ignores the exit code of what it runs.
set -euo pipefail
mkdir -p tests/scripts
cp "$ROOT/tests/run.sh" tests
cat >tests/scripts/test_careless.sh <<'END'
#!/usr/bin/env bash
mkfifo input
studygate check - <input &
# Once it has read more than a pipe holds, it is past its start.
{ head -c 1000000 /dev/zero && kill -SEGV $! && wait $!; } >input
exit 0
END
chmod +x tests/scripts/test_careless.sh
status=0
tests/run.sh "$BUILD" >log || status=$?
cat log
[ "$status" = 1 ]
grep -qE 'studygate crashed|Sanitizer: SEGV' log
