#!/bin/sh
# usage: tests/bench/false_passes.sh BUILD
exec "$1/bench/false_passes"
