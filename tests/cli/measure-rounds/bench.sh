#!/bin/sh
echo "$STUDYGATE_ROUND $STUDYGATE_HARDWARE $STUDYGATE_WORKLOAD $STUDYGATE_VARIANT" >>calls
bits=${STUDYGATE_VARIANT#fp}
echo "step: 99"
echo "step: $bits.00$STUDYGATE_ROUND"
echo "step: 0.1"
echo "{\"rate\": $((160 / bits))}"
