#!/bin/sh
# Stands for all three commands. It fails at the call that FAIL names, and interrupts at STOP.
call="$1 $STUDYGATE_VARIANT $STUDYGATE_BUILD"
echo "$call round=$STUDYGATE_ROUND" >>calls
if [ "$call" = "${FAIL:-}" ]; then echo "no kernel" && exit 3; fi
if [ "$call" = "${STOP:-}" ]; then kill -TERM "$(cat pid)" && sleep 60; fi
[ "$1" = build ] || echo "time ${STUDYGATE_VARIANT#fp} accuracy 91.5 digest c0ffee${DRIFT:+$STUDYGATE_BUILD}"
