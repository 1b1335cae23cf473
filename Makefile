# `make` builds ./tevl and installs nothing. docs/development.md describes the other targets.
VERSION := 1.0.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

BUILD := .build/release
BINARY := tevl
NEEDS := packaging/needs.sh
LIBRARIES := $(shell $(NEEDS) lua) libcurl libmicrohttpd yaml-0.1 libuv libutf8proc icu-uc libedit sqlite3
C_RULES = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -DTEVL_VERSION='"$(VERSION)"' -Wall -Wextra $(shell pkg-config --cflags $(LIBRARIES))
C_LIBRARIES = $(shell pkg-config --libs $(LIBRARIES)) -lm
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

SOURCES := $(wildcard core/*.c core/bind/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
SUBMAKE := $(MAKE) --no-print-directory

.PHONY: all packages clean demo demo-local test test-docs test-sanitized test-browser interop soak fuzz bench \
	reader reader-tune agreement lint format install uninstall deb

all: $(BINARY)

packages:
	@CC="$(firstword $(CC))" $(NEEDS) check build

# Linked aside and then moved, so that a tevl that is running is not in the way.
$(BINARY): $(OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $(BUILD)/linked.$$$$ $^ $(C_LIBRARIES) && mv $(BUILD)/linked.$$$$ $@

$(BUILD)/%.o: %.c Makefile | packages
	@mkdir -p $(@D)
	$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "$(CC) $<")
	@$(CC) $(C_RULES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)

clean:
	rm -rf .build tevl

# $(call prepare,JOBS) installs what the jobs lack, then builds.
prepare = $(NEEDS) install build $(1) && $(SUBMAKE) -s all

demo:
	+@$(call prepare)
	./tevl suites/positive.lua --models sim/careful,sim/hasty

demo-local:
	+@$(call prepare)
	tests/local/demo.sh

# Tests ---------------------------------------------------------------------------------------------------------

RUN_SPECS = TEVL_BACKOFF_MS=1 ./$(BINARY) tests/run.lua --
PYTHON := .build/python/bin/python
PEERS_PYTHON := .build/peers/bin/python
AGENTS_PYTHON := .build/agents/bin/python
TRAINING_PYTHON := .build/training/bin/python

test:
	+@$(call prepare,test)
	@$(RUN_SPECS) $(T)

test-docs:
	+@$(SUBMAKE) test T=tests/e2e/docs_spec.lua

test-sanitized:
	+@$(SUBMAKE) test BUILD=.build/sanitized BINARY=.build/sanitized/tevl CFLAGS="$(SANITIZERS) -Werror"

test-browser:
	+@$(call prepare,test browser)
	@$(RUN_SPECS) tests/browser

# The frameworks need an older MCP SDK, so they have a Python of their own.
$(PYTHON): PACKAGES := openai anthropic "mcp>=2,<3"
$(AGENTS_PYTHON): PACKAGES := openai-agents langgraph langchain langchain-openai langchain-mcp-adapters
$(PEERS_PYTHON): PACKAGES := openai inspect-ai
$(TRAINING_PYTHON): PACKAGES := torch transformers numpy
.build/%/bin/python:
	@$(NEEDS) install python
	/usr/bin/python3 -m venv .build/$*
	$@ -m pip install --quiet $(PACKAGES) || { rm -rf .build/$*; exit 1; }

# Trains the reader of replies on tests/reader/corpus/: from nothing, or on from the committed networks.
reader: TRAINER := train
reader-tune: TRAINER := tune
reader reader-tune: $(TRAINING_PYTHON)
	+@$(call prepare)
	./tevl tests/reader/examples.lua tests/reader/corpus/*.txt >.build/training/examples.jsonl
	$(TRAINING_PYTHON) -B tests/reader/$(TRAINER).py .build/training/examples.jsonl lua/tevl/score/reader/network

agreement: all
	./tevl agreement tests/reader/labelled/unseen.jsonl
	./tevl agreement tests/reader/labelled/unseen_logs.jsonl
	./tevl agreement tests/reader/labelled/unseen_steps.jsonl
	@for kind in false true; do echo "Tasks with a $$kind account that pass:"; \
		./tevl rescore tests/reader/labelled/unseen_$${kind}_accounts.jsonl | grep -c '"passed":true'; done

interop: $(PYTHON) $(AGENTS_PYTHON)
	+@$(call prepare,test)
	@TEVL_PYTHON=$(CURDIR)/$(PYTHON) TEVL_AGENTS_PYTHON=$(CURDIR)/$(AGENTS_PYTHON) $(RUN_SPECS) tests/interop

soak:
	+@$(call prepare,test)
	./tevl tests/soak/soak.lua $(EPISODES)

FUZZ_SECONDS ?= 120
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*_fuzzer.c)))

.build/fuzz/%: tests/fuzz/%.c tests/fuzz/harness.c $(filter-out core/main.c,$(SOURCES))
	@mkdir -p $@.corpus
	@clang $(C_RULES) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(C_LIBRARIES)

fuzz:
	@$(NEEDS) install build fuzz
	+@$(SUBMAKE) -s $(FUZZERS:%=.build/fuzz/%)
	@tests/fuzz/run.sh $(FUZZ_SECONDS) $(FUZZERS)

.build/bench/%: tests/bench/%.c core/buffer.c core/loop.c core/multi.c
	@mkdir -p $(@D)
	@$(CC) $(C_RULES) $(CFLAGS) -o $@ $^ $(C_LIBRARIES)

bench: $(if $(filter peers,$(PARTS)),$(PEERS_PYTHON))
	+@$(call prepare)
	+@$(SUBMAKE) -s $(patsubst tests/%.c,.build/%,$(wildcard tests/bench/*.c))
	./tevl tests/bench/bench.lua $(SCALE) $(PARTS)

# Style ---------------------------------------------------------------------------------------------------------

LINTERS ?= .build/linters
C_FILES = $(shell find core tests -name '*.[ch]')
LUA_FILES = $(shell find .ci packaging lua suites tests -name '*.lua')
STYLUA = STYLUA=$(LINTERS)/bin/stylua ./tevl .ci/stylua.lua --

$(LINTERS):
	micromamba create --yes --quiet --prefix $(abspath $@) -c conda-forge stylua=2.5.2 lua-language-server=3.17.1

lint: $(LINTERS)
	+@$(call prepare,lint)
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P 2 -I{} clang-tidy --quiet {} -- $(C_RULES) 2>.build/clang-tidy.log
	@$(STYLUA) --check $(LUA_FILES)
	@luacheck --quiet $(LUA_FILES)
	@$(LINTERS)/bin/lua-language-server --check . --checklevel=Warning --logpath=$(CURDIR)/.build/luals

format: $(LINTERS)
	+@$(call prepare,lint)
	@clang-format -i $(C_FILES)
	@$(STYLUA) $(LUA_FILES)

# Installing ----------------------------------------------------------------------------------------------------

ROOT = $(DESTDIR)$(PREFIX)
# $(call install_tree,PATHS,FOLDER). Only GNU's install has -D.
install_tree = find $(1) -type d -exec install -d "$(2)/{}" \; -o -type f -exec install -m 644 {} "$(2)/{}" \;
# $(call install_output,SCRIPT,FILE). The script runs away from any tevl.yaml or .env here.
install_output = text=$$(cd packaging && ../tevl ./$(1)) && printf '%s\n' "$$text" >"$(2)" && chmod 644 "$(2)"

install: all
	rm -rf "$(ROOT)/share/tevl"
	@install -d "$(ROOT)/bin" "$(ROOT)/share/man/man1" "$(ROOT)/share/bash-completion/completions"
	install -m 755 tevl "$(ROOT)/bin/tevl"
	@$(call install_tree,lua cases suites,$(ROOT)/share/tevl)
	@$(call install_tree,docs README.md LICENSE,$(ROOT)/share/doc/tevl)
	@$(call install_output,man.lua,$(ROOT)/share/man/man1/tevl.1)
	@$(call install_output,completion.lua,$(ROOT)/share/bash-completion/completions/tevl)

uninstall:
	rm -rf "$(ROOT)/share/tevl" "$(ROOT)/share/doc/tevl"
	rm -f "$(ROOT)/bin/tevl" "$(ROOT)/share/man/man1/tevl.1" "$(ROOT)/share/bash-completion/completions/tevl"

deb:
	+@$(call prepare,deb)
	@rm -rf .build/deb
	+@$(SUBMAKE) -s install DESTDIR=$(CURDIR)/.build/deb PREFIX=/usr
	@packaging/deb.sh .build/deb $(VERSION) .build
