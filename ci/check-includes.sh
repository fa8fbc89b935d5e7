#!/bin/sh
# Holds src/ to the one-way layering of docs/architecture.md.
set -eu

allowed() {
    case $1 in
    base | stats) echo ;;
    document) echo yaml.h cJSON.h csv.h ;;
    markdown) echo document cmark.h ;;
    study | evidence) echo document stats ;;
    gate) echo study stats ;;
    review) echo gate study markdown ;;
    project) echo study evidence document ;;
    history) echo git2.h ;;
    report) echo gate study markdown document ;;
    pr) echo report "$(allowed report)" ;;
    measure | scan) echo project "$(allowed project)" ;;
    cli) basename -a src/* | xargs ;;
    esac
}

faults=$(for file in src/*/*.[ch]; do
    folder=$(basename "$(dirname "$file")")
    permitted=" base $folder $(allowed "$folder") "
    sed -nE -e 's|^#include "([a-z]+)/.*|\1|p' \
        -e 's@^#include <([a-z]+/)?((yaml|cJSON|csv|cmark|git2)\.h)>@\2@p' "$file" |
        while read -r used; do
            case $permitted in
            *" $used "*) ;;
            *) echo "$file: $folder/ may not include $used" ;;
            esac
        done
    [ "$folder" = cli ] ||
        grep -HnE '(^|[^_[:alnum:]])(printf|puts|exit|signal|sigaction)\(|[(,] ?std(out|err)[,)]' "$file" |
        sed 's|$|  <- only cli/ touches streams, signals and exit|'
done)
[ -z "$faults" ] || {
    echo "$faults" >&2
    exit 1
}
