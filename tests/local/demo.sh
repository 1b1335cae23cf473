#!/usr/bin/env bash
# Serves a small open chat model with llama.cpp on loopback, runs tevl against it, and stops the server.
#
#   tests/local/demo.sh [ARGUMENT ...]   runs `tevl ARGUMENT ...` (default: the positive suite)
#   tests/local/demo.sh --serve          only serves, until Ctrl-C
#
# TEVL_DEMO_MODEL names a GGUF file of your own, or a size of SmolLM2: 135M, 360M or 1.7B.
# All downloads go to ${XDG_CACHE_HOME:-~/.cache}/tevl.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tevl=$here/../../tevl
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tevl
models=$cache/models
hub=${HF_ENDPOINT:-https://huggingface.co}
slots=2
# llama.cpp's threads spin while they wait for each other, so it crawls if any of them lacks a core.
threads=${LLAMA_ARG_THREADS:-$((($(getconf _NPROCESSORS_ONLN) + 1) / 2))}

say() { printf 'demo: %s\n' "$*" >&2; }
fail() { say "$*" && exit 2; }

# install_package FOLDER PACKAGE: a conda-forge package, in an environment of its own.
install_package() {
  [[ -e $1/.complete ]] && return
  command -v micromamba >/dev/null ||
    fail "micromamba is needed to install $2. It is one file: follow \"Micromamba Installation\" in the manual of" \
      "the Mamba project (mamba-org/mamba on GitHub), put it on your PATH, and run this again."
  say "installing $2 in $1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2" >&2
  touch "$1/.complete"
}

# download REPOSITORY FILE DESTINATION: never leaves half a file at the destination.
download() {
  [[ -e $3 ]] && return
  say "fetching $2 from $1"
  curl --fail --location --silent --show-error --retry 2 --output "$3.part" "$hub/$1/resolve/main/$2" &&
    mv "$3.part" "$3"
}

# use_smollm SIZE: sets `model`.
use_smollm() {
  local checkpoint=$models/SmolLM2-$1-Instruct file
  model=$checkpoint-Q8_0.gguf
  [[ -e $model ]] && return
  mkdir -p "$checkpoint"
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    download "HuggingFaceTB/SmolLM2-$1-Instruct" "$file" "$checkpoint/$file" ||
      fail "no model could be fetched from $hub; set TEVL_DEMO_MODEL to a GGUF file"
  done
  install_package "$cache/gguf" gguf
  say "converting the weights"
  "$cache/gguf/bin/python" "$here/to_gguf.py" "$checkpoint" "$model.part"
  mv "$model.part" "$model"
  rm -r "$checkpoint"
}

# Sets `model` to a file that is already here, or else to the best one that can be had.
choose_model() {
  local qwen3=Qwen3-0.6B-Q8_0.gguf qwen2=qwen2.5-0.5b-instruct-q8_0.gguf smollm=SmolLM2-135M-Instruct-Q8_0.gguf
  if [[ ${TEVL_DEMO_MODEL:-} =~ ^(135M|360M|1\.7B)$ ]]; then
    use_smollm "$TEVL_DEMO_MODEL"
    return
  elif [[ -n ${TEVL_DEMO_MODEL:-} ]]; then
    model=$TEVL_DEMO_MODEL
    [[ -f $model ]] || fail "TEVL_DEMO_MODEL: $model is not a file"
    return
  fi
  for model in "$models/$qwen3" "$models/$qwen2" "$models/$smollm"; do
    [[ -e $model ]] && return
  done
  model=$models/$qwen3 && download Qwen/Qwen3-0.6B-GGUF "$qwen3" "$model" && return
  model=$models/$qwen2 && download Qwen/Qwen2.5-0.5B-Instruct-GGUF "$qwen2" "$model" && return
  use_smollm 135M
}

stop_server() {
  kill "$server" 2>/dev/null || true
  wait "$server" 2>/dev/null || true
  rm -f "$log"
}

# Sets `url`. The system picks the port, so that no other program's server is ever taken for ours.
start_server() {
  log=$(mktemp)
  # conda-forge's build has no half-precision instructions, which makes the default cache several times slower.
  nice -n 19 "$llama_server" --model "$model" --alias "$name" --host 127.0.0.1 --port 0 --jinja "${template[@]}" \
    --flash-attn off --cache-type-k f32 --cache-type-v f32 \
    --threads "$threads" --parallel "$slots" --ctx-size $((slots * 8192)) --n-predict "$cap" >"$log" 2>&1 &
  server=$!
  trap stop_server EXIT
  local deadline=$((SECONDS + 300))
  while ((SECONDS < deadline)) && kill -0 "$server" 2>/dev/null; do
    url=$(grep -o -m 1 'http://127\.0\.0\.1:[1-9][0-9]*' "$log" || true)
    [[ -n $url ]] && curl --fail --silent --noproxy '*' --output /dev/null "$url/health" && return
    sleep 0.2
  done
  tail -n 20 "$log" >&2
  fail "llama-server did not come up"
}

command -v curl >/dev/null || fail "curl is needed (on Debian: apt install curl)"
[[ ${1:-} == --serve || -x $tevl ]] || fail "tevl is not built yet: run make"
mkdir -p "$models"
if ! llama_server=$(command -v llama-server); then
  install_package "$cache/llama.cpp" 'llama.cpp=*=cpu*'
  llama_server=$cache/llama.cpp/bin/llama-server
fi
choose_model
name=$(basename "$model" .gguf)
# SmolLM2 tends to loop until it is stopped; the others may need room to think.
cap=2048 template=()
[[ $name == SmolLM2-* ]] && cap=256 template=(--chat-template-file "$here/smollm2.jinja")
start_server
say "serving: --model $name --base-url $url/v1"

if [[ ${1:-} == --serve ]]; then
  wait "$server"
else
  (($# > 0)) || set -- positive
  TARGET_MODEL=$name TARGET_BASE_URL=$url/v1 MAX_WORKERS=$slots no_proxy=127.0.0.1 "$tevl" "$@"
fi
