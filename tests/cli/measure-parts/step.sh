#!/bin/sh
# Stands for all commands. It fails at the call that FAIL names, and prints no figure at MUTE.
call="$1:$STUDYGATE_VARIANT:${STUDYGATE_ROUND:-$STUDYGATE_BUILD}"
echo "$call" >>calls
if [ "$call" = "${FAIL:-}" ]; then echo "no kernel" && exit 3; fi
if [ "$call" = "${MUTE:-}" ]; then echo "skipped" && exit; fi
echo "time ${STUDYGATE_VARIANT#fp} accuracy 0.9 digest c0ffee"
