#!/usr/bin/env bash
# Prints wic.md: bash leaderboards/wic.sh > leaderboards/wic.md
set -euo pipefail

table() {
  printf '%s\n\n' "$1"
  scd-bench wic --metric cosine --metric itml --max-pairs 2000 --format markdown "${@:2}"
  echo
}

table "Thresholds, ITML and the regression are fitted on each set's own pairs, 2,000 at most." \
  --encoder=sense-{large,base} --dataset={mcl-wic-en,wic,swewic}
table "The same. Where a set has no training split, they are fitted on its dev split." \
  --encoder=sense-base --dataset={mcl-wic-{ar,fr,ru,zh},wic-ita}
table "Fitted on WiC's English pairs. These sets are stand-ins: a third party's copy of XL-WiC's." \
  --encoder=sense-base --train=wic --dataset=xl-wic-copy-{bg,da,et,hr,ja,ko,nl,zh}
table "Fitted on MCL-WiC's English pairs." \
  --encoder=sense-base --train=mcl-wic-en --dataset=am2ico-{ar,bn,de,eu,fi,id,ja,ka,kk,ko,ru,tr,ur,zh}
