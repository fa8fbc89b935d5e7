VERSION := 2.0.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PACKAGES := glib-2.0 yaml-0.1 libcjson libcmark libgit2
# The program loads this when it opens a repository, so the packers cannot learn of it from the binary.
LOADED_LIBRARY = $(shell $(PKG_CONFIG) --variable=libdir libgit2)/libgit2.so.$(basename $(shell $(PKG_CONFIG) --modversion libgit2))
# No fused multiply-add: figures must be the same bytes on every processor.
# GLib is held to Ubuntu 22.04's: a later call is a warning, and a later deprecation is not.
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -DSTUDYGATE_VERSION='"$(VERSION)"' -Isrc -pthread \
	-ffp-contract=off -Wall -Wextra -Wconversion -Wshadow \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72 \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBRARIES := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lcsv -lm -pthread
COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CLI_SOURCES := $(sort $(shell find src/cli -name '*.c'))
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES),$(sort $(shell find src -name '*.c')))
ASSETS := $(sort $(wildcard schemas/*.json templates/* docs/commands.md docs/findings.md docs/glossary.md))
LIBRARY := $(BUILD)/libstudygate.a
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(sort $(wildcard tests/unit/test_*.c)))
UNIT_SUPPORT := $(call objects_of,$(wildcard tests/unit/support*.c))
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzzers/%,$(wildcard tests/fuzz/fuzz_*.c))
SANITIZE := -Og -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all
# gcc's shared UBSan ignores log_path, and the tests start the program thousands of times.
SANITIZE_LINK := -no-pie -static-libasan -static-libubsan

.PHONY: all test test-sanitize test-threads golden lint format bench fuzzers fuzz oracle \
	mutants coverage install deb dist wheel clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/studygate

$(BUILD)/studygate: $(call objects_of,$(CLI_SOURCES)) $(LIBRARY)
	@echo "LINK $@"
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/obj/assets.o
	@$(RM) $@
	@$(AR) rcs $@ $^

# PRECOMPILE=yes reads GLib's headers once, which saves gcc a third of its time. It defeats ccache.
PRECOMPILED := $(if $(PRECOMPILE),$(BUILD)/common.h.gch)
$(BUILD)/common.h.gch:
	@mkdir -p $(@D)
	@echo '#include <glib.h>' >$(basename $@)
	@$(COMPILE) -o $@ $(basename $@)

$(BUILD)/obj/%.o: %.c | $(PRECOMPILED)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) $(addprefix -include ,$(basename $(PRECOMPILED))) -c -o $@ $<

$(BUILD)/obj/src/cli/main.o: Makefile

$(BUILD)/assets.c: ci/embed.sh $(ASSETS)
	@mkdir -p $(@D)
	@ci/embed.sh $(ASSETS) >$@

$(BUILD)/obj/assets.o: $(BUILD)/assets.c
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES) -lcmocka

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

$(BUILD)/crash_watch.so: tests/crash_watch.c
	@mkdir -p $(@D)
	@$(CC) -D_GNU_SOURCE -shared -fPIC -o $@ $<

# ONLY='word...' runs the tests whose name holds one of the words.
is_chosen = $(if $(ONLY),$(strip $(foreach word,$(ONLY),$(findstring $(word),unit/$(notdir $(1))))),yes)
test: all $(BUILD)/crash_watch.so $(foreach program,$(UNIT_TESTS),$(if $(call is_chosen,$(program)),$(program)))
	@tests/run.sh $(BUILD) $(ONLY)

test-sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan LDFLAGS='$(SANITIZE_LINK)' \
		CFLAGS='$(SANITIZE) -fsanitize=address,undefined,float-cast-overflow'

test-threads:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/tsan ONLY=threads \
		CFLAGS='$(SANITIZE) -O0 -fsanitize=thread'

coverage:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic'
	@gcovr --root . --filter src/ --object-directory . $(BUILD)/coverage

mutants:
	@tests/mutants.py $(BUILD)/mutants

golden: all $(BUILD)/crash_watch.so
	@tests/run.sh --refresh $(BUILD) $(ONLY)
	@ci/refresh-studies.sh $(BUILD)/studygate

lint:
	@ci/lint.sh $(PROJECT_FLAGS)

format:
	@clang-format -i $$(find src tests studies -name '*.[ch]')

bench: all $(BENCH_PROGRAMS)
	@for script in $$(find tests/bench -type f -executable -name '*$(ONLY)*' | sort); do \
		"$$script" $(BUILD) || exit; done

fuzzers: $(FUZZERS)

fuzz:
	@$(MAKE) --no-print-directory fuzzers BUILD=$(BUILD)/fuzz CC=clang \
		CPPFLAGS=-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
		CFLAGS='$(SANITIZE) -O1 -fsanitize=address,undefined,fuzzer-no-link'
	@tests/fuzz/run.sh $(BUILD)/fuzz $(ONLY)

oracle: all
	@tests/oracle/run.sh $(BUILD)

$(BUILD)/described/%: $(BUILD)/studygate ci/describe.sh ci/describe.awk
	@mkdir -p $(@D)
	@ci/describe.sh $< $* >$@

SHARE = $(DESTDIR)$(PREFIX)/share
install: all $(addprefix $(BUILD)/described/,man bash zsh fish)
	install -D -m 755 $(BUILD)/studygate "$(DESTDIR)$(PREFIX)/bin/studygate"
	install -D -m 644 $(BUILD)/described/man "$(SHARE)/man/man1/studygate.1"
	install -D -m 644 $(BUILD)/described/bash "$(SHARE)/bash-completion/completions/studygate"
	install -D -m 644 $(BUILD)/described/zsh "$(SHARE)/zsh/site-functions/_studygate"
	install -D -m 644 $(BUILD)/described/fish "$(SHARE)/fish/vendor_completions.d/studygate.fish"
	install -D -m 644 -t "$(SHARE)/studygate/schemas" schemas/*.json
	install -D -m 644 -t "$(SHARE)/doc/studygate" docs/*.md ci/example-workflow.yml

DEB_FOLDER ?= $(BUILD)
deb: all
	@$(RM) -r $(BUILD)/package
	@$(MAKE) --silent install DESTDIR=$(BUILD)/package PREFIX=/usr
	@ci/make-deb.sh $(BUILD)/package $(VERSION) "$(DEB_FOLDER)" $(LOADED_LIBRARY)

# The archive's binary finds its libraries beside itself. The old kind of path (DT_RPATH) also serves
# the libraries' own needs, and unlike LD_LIBRARY_PATH it does not reach the commands of `measure`.
DIST_FOLDER ?= $(BUILD)
DIST_NAME = studygate-$(VERSION)-$(shell uname -m)
dist: all
	@$(RM) -r $(BUILD)/dist
	@$(MAKE) --silent install DESTDIR=$(BUILD)/dist PREFIX=/$(DIST_NAME)
	@$(LINK) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/studygate' -o $(BUILD)/dist/$(DIST_NAME)/bin/studygate \
		$(call objects_of,$(CLI_SOURCES)) $(LIBRARY) $(LIBRARIES)
	@ci/make-dist.sh $(BUILD)/dist/$(DIST_NAME) "$(DIST_FOLDER)/$(DIST_NAME).tar.gz" $(LOADED_LIBRARY)

wheel: dist
	@ci/make-wheel.py $(BUILD)/dist/$(DIST_NAME) $(VERSION) "$(DIST_FOLDER)"

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
