VERSION := 1.0.0
LIBRARIES := lua5.4 libcurl yaml-0.1 libuv libutf8proc libedit

BUILD ?= .build/release
BINARY ?= tevl
CFLAGS ?= -O2 -g
C_RULES = -std=c11 -D_DEFAULT_SOURCE -DTEVL_VERSION='"$(VERSION)"' -Wall -Wextra $(shell pkg-config --cflags $(LIBRARIES))
C_LIBRARIES = $(shell pkg-config --libs $(LIBRARIES)) -lm

SOURCES := $(wildcard core/*.c core/bind/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

$(BINARY): $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@.new $^ $(C_LIBRARIES) && mv $@.new $@

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_RULES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

test: $(BINARY)
	TEVL_BACKOFF_MS=1 ./$(BINARY) tests/run.lua $(T)

lint-types:
	/tmp/team/lint/bin/lua-language-server --check . --checklevel=Warning --logpath=/tmp/luals.$$$$

-include $(OBJECTS:.o=.d)
.PHONY: test lint-types
