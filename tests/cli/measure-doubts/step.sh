#!/bin/sh
# At the call that AT names, it prints SAY in place of its usual figures.
if [ "$1:$STUDYGATE_VARIANT:${STUDYGATE_ROUND:-$STUDYGATE_BUILD}" = "${AT:-}" ]; then
    echo "$SAY"
elif [ "${SLOW:-}" ]; then
    echo "took 16 scored 0.9"
else
    echo "took ${STUDYGATE_VARIANT#fp} scored 0.9"
fi
