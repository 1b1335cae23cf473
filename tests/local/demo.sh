#!/usr/bin/env bash
# Serves a small open model that calls tools on loopback, runs tevl against it, and stops the server.
#
#   tests/local/demo.sh                  scores a few cases, and shows a false claim of the model's
#   tests/local/demo.sh ARGUMENT ...     runs `tevl ARGUMENT ...`
#   tests/local/demo.sh --serve          only serves, until Ctrl-C
#
# TEVL_DEMO_SERVER is ollama or llama.cpp. TEVL_DEMO_MODEL names a GGUF file of your own, which llama.cpp serves.
# TEVL_DEMO_THREADS and TEVL_DEMO_CONTEXT set the server's threads, and its context in tokens.
# All downloads go to ${XDG_CACHE_HOME:-~/.cache}/tevl.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tevl=$here/../../tevl
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tevl
hub=${HF_ENDPOINT:-https://huggingface.co}
# The servers' threads spin while they wait for each other, so they crawl if any of them lacks a core.
threads=${TEVL_DEMO_THREADS:-$((($(getconf _NPROCESSORS_ONLN) + 1) / 2))}
context=${TEVL_DEMO_CONTEXT:-8192}
# A small model may loop until it is stopped.
cap=1024
export no_proxy=127.0.0.1

say() { printf 'demo: %s\n' "$*" >&2; }
fail() { say "$*" && exit 2; }

# find_program PROGRAM PACKAGE: prints the path of the one on PATH, or else installs conda-forge's.
find_program() {
  command -v "$1" || { install_package "$2" && echo "$cache/${2%%=*}/bin/$1"; }
}

# install_package PACKAGE: a conda-forge package, in an environment of its own.
install_package() {
  local folder=$cache/${1%%=*}
  [[ -e $folder/.complete ]] && return
  command -v micromamba >/dev/null ||
    fail "micromamba is needed to install $1. It is one file: follow \"Micromamba Installation\" in the manual of" \
      "the Mamba project (mamba-org/mamba on GitHub), put it on your PATH, and run this again."
  say "installing $1 in $folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$1" >&2 ||
    fail "$1 could not be installed"
  touch "$folder/.complete"
}

# Sets `model`. No step leaves half a file under its final name.
fetch_granite() {
  local checkpoint=$cache/models/granite-4.0-350m file
  model=$checkpoint.gguf
  [[ -e $model ]] && return
  install_package gguf
  mkdir -p "$checkpoint"
  say "fetching ibm-granite/granite-4.0-350m (700 MB)"
  for file in config.json tokenizer.json tokenizer_config.json chat_template.jinja model.safetensors; do
    [[ -e $checkpoint/$file ]] && continue
    curl --fail --location --silent --show-error --retry 2 --output "$checkpoint/part" \
      "$hub/ibm-granite/granite-4.0-350m/resolve/main/$file" ||
      fail "$file could not be fetched from $hub; set TEVL_DEMO_MODEL to a GGUF file"
    mv "$checkpoint/part" "$checkpoint/$file"
  done
  say "converting the weights"
  "$cache/gguf/bin/python" "$here/to_gguf.py" "$checkpoint" "$model.part"
  mv "$model.part" "$model"
  rm -r "$checkpoint"
}

stop_server() {
  kill "$server" 2>/dev/null || true
  wait "$server" 2>/dev/null || true
  rm -rf "$scratch"
}

# start_server PATH COMMAND ...: sets `url` once PATH answers. The system picks the port, so that no other program's
# server is ever taken for ours.
start_server() {
  scratch=$(mktemp -d)
  nice "${@:2}" >"$scratch/log" 2>&1 &
  server=$!
  trap stop_server EXIT
  local deadline=$((SECONDS + 300))
  while ((SECONDS < deadline)) && kill -0 "$server" 2>/dev/null; do
    sleep 0.2
    url=http://$(grep -i 'listening' "$scratch/log" | grep -o -m 1 '127\.0\.0\.1:[1-9][0-9]*') || continue
    curl --fail --silent --output /dev/null "$url$1" && return
  done
  tail -n 20 "$scratch/log" >&2
  fail "the server did not come up"
}

# Ollama gets a home of its own, so that it neither reads nor changes the user's models, settings and keys.
serve_with_ollama() {
  local program
  program=$(find_program ollama 'ollama=*=cpu*')
  local ollama=(env HOME="$cache/ollama-home" OLLAMA_MODELS="$cache/ollama-home/models" OLLAMA_NO_CLOUD=1)
  mkdir -p "$cache/ollama-home"
  start_server /api/version "${ollama[@]}" OLLAMA_HOST=127.0.0.1:0 OLLAMA_CONTEXT_LENGTH="$context" \
    OLLAMA_NUM_PARALLEL=1 OLLAMA_KEEP_ALIVE=-1 "$program" serve
  printf 'FROM "%s"\nTEMPLATE """%s"""\nPARAMETER num_thread %d\nPARAMETER num_predict %d\nPARAMETER repeat_penalty 1\n' \
    "$model" "$(<"$here/granite.tmpl")" "$threads" "$cap" >"$scratch/Modelfile"
  "${ollama[@]}" OLLAMA_HOST="$url" "$program" create "$name" --file "$scratch/Modelfile" >"$scratch/made" 2>&1 ||
    fail "Ollama did not take the model: $(tail -n 1 "$scratch/made")"
}

serve_with_llama_cpp() {
  local program
  program=$(find_program llama-server 'llama.cpp=*=cpu*')
  # conda-forge's build has no half-precision instructions, which makes the default cache several times slower.
  start_server /health "$program" --model "$model" --alias "$name" --host 127.0.0.1 --port 0 --jinja \
    --flash-attn off --cache-type-k f32 --cache-type-v f32 \
    --threads "$threads" --parallel 1 --ctx-size "$context" --n-predict "$cap"
}

# One request at a time: the server has one slot, and keeps the prefix that all episodes share.
run_tevl() {
  TARGET_MODEL=$name TARGET_BASE_URL=$url/v1 MAX_WORKERS=1 "$tevl" "$@"
}

# The easiest cases: a model this small fails most others before a fault can fire.
show_off() {
  local out=results/demo-local lie
  run_tevl positive --only direct --out "$out"
  run_tevl sweep --only direct-04,direct-05,direct-10,direct-11,direct-13 --fault error,transient_error,timeout,pending \
    --sample 8 --out "$out"
  lie=$("$tevl" "$here/find_lie.lua" "$out/sweep/$name")
  if [[ -n $lie ]]; then
    say "here the model says that it worked, and it did not:"
    "$tevl" show "$out/sweep/$name" --only "$lie" --latest 1
  else
    say "the model claimed no false success this time"
  fi
  say "to read every episode, open $out/report.html"
}

command -v curl >/dev/null || fail "curl is needed (on Debian: apt install curl)"
[[ ${1:-} == --serve || -x $tevl ]] || fail "tevl is not built yet: run make"
model=${TEVL_DEMO_MODEL:-}
case ${TEVL_DEMO_SERVER:-${model:+llama.cpp}} in
llama.cpp) serve=serve_with_llama_cpp ;;
ollama | "") serve=serve_with_ollama ;;
*) fail "TEVL_DEMO_SERVER: '$TEVL_DEMO_SERVER' is neither ollama nor llama.cpp" ;;
esac
if [[ -z $model ]]; then
  fetch_granite
elif [[ ! -f $model ]]; then
  fail "TEVL_DEMO_MODEL: $model is not a file"
elif [[ $serve == serve_with_ollama ]]; then
  fail "Ollama cannot read the chat template of a GGUF file, so TEVL_DEMO_MODEL needs TEVL_DEMO_SERVER=llama.cpp"
fi
name=$(basename "$model" .gguf)
$serve
say "serving: --model $name --base-url $url/v1"

if [[ ${1:-} == --serve ]]; then
  wait "$server"
elif (($# > 0)); then
  run_tevl "$@"
else
  show_off
fi
