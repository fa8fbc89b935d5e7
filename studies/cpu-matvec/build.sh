#!/bin/sh
# Builds the kernel twice, and writes each build's error to errors.csv.
set -eu
cd "$(dirname "$0")"
mkdir -p build
"${CC:-cc}" -O3 -ffp-contract=off -o build/portable matvec.c -lm
"${CC:-cc}" -O3 -ffp-contract=fast -march=native -o build/native matvec.c -lm
{
    echo workload,variant,build,error
    for size in 256 4096; do
        for variant in fp32 bf16 fp8; do
            for build in portable native; do
                error=$("build/$build" error $variant $size)
                echo "n$size,$variant,$build,$error"
            done
        done
    done
} >build/errors.csv
mv build/errors.csv errors.csv
