#!/bin/sh
# Holds src/ to the one-way layering of docs/architecture.md.
set -eu

# What a folder may include besides base/ and its own files. A name stands for its subfolders too.
allowed() {
    case $1 in
    base | stats) echo ;;
    document) echo yaml.h cJSON.h csv.h ;;
    markdown) echo document cmark.h ;;
    study) echo document stats ;;
    evidence | gate) echo study "$(allowed study)" ;;
    review) echo report "$(allowed report)" ;;
    history) echo git2.h ;;
    project) echo gate study evidence history document ;;
    report) echo gate study markdown document stats ;;
    pr) echo report "$(allowed report)" ;;
    upkeep) echo project history review "$(allowed pr)" ;;
    measure | scan | compare) echo project "$(allowed project)" ;;
    cli) basename -a src/* | xargs ;;
    esac
}

faults=$(find src -name '*.[ch]' | sort | while read -r file; do
    folder=${file#src/}
    folder=${folder%%/*}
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
done
grep -rnE '\bNode\b|\bnode_|NODE_EACH|printf|->label|\.label' src/gate | sed 's|$|  <- gate/ sees no YAML node and builds no sentence|'
find src -type f | sed 's|/[^/]*$||' | sort | uniq -c | awk '$1 > 35 { print $2 ": more than 35 files" }')
[ -z "$faults" ] || {
    echo "$faults" >&2
    exit 1
}
