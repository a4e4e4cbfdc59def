# make            builds the program and both libraries in build/; installs nothing
# make demo       installs missing packages, builds, and renders the dungeon
# make test       installs missing packages, builds, and runs every test
# make bench      runs the benchmarks
# make fuzz       installs missing packages, and runs each fuzzer in FUZZERS for FUZZ_SECONDS
# make install    copies the program, the libraries and the manual to PREFIX, under DESTDIR if that is set
# make uninstall  removes them
# make deb        installs missing packages, and builds a Debian package in build/

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
NM ?= nm
OBJCOPY ?= objcopy
FUZZ_SECONDS ?= 60
FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf
FREETYPE_CFLAGS ?= -isystem /usr/include/freetype2

# Unless CC is set, use the first of cc, gcc-16 and clang-22 that is new enough.
ifeq ($(origin CC),default)
CC := $(shell sh .ci/packages find-compiler)
endif

# Floating-point contraction is off so that the simulation is bit-identical on every CPU.
LANGUAGE := -std=c23 -ffp-contract=off -fno-math-errno -D_GNU_SOURCE -I. -Icore/include $(FREETYPE_CFLAGS) -DFOGSIM_FONT='"$(FONT)"'
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SCENARIO_LIBS := -lcjson -lexpat -lisal -lspng -lz -lzstd -ldl
LIBS := $(SCENARIO_LIBS) -lfreetype -lxxhash -lm -pthread

find_objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find $(1) -name '*.c')))
# The physics and shading kernels are also built for wider instruction sets, and chosen at run time.
IS_X86 := $(filter x86_64-%,$(shell $(CC) -dumpmachine))
PHYSICS_KERNEL := $(BUILD)/core/physics/kernel/entry_points
CORE := $(call find_objects,core) $(if $(IS_X86),$(PHYSICS_KERNEL)_avx2.o)
KERNEL := $(BUILD)/render/shading/kernel/entry_points
KERNEL_BUILDS := $(if $(IS_X86),$(KERNEL)_avx2.o $(KERNEL)_avx512.o)
RENDER := $(call find_objects,render) $(KERNEL_BUILDS)
CLI := $(call find_objects,cli)
TEST_SUPPORT := $(call find_objects,tests/support)
TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))
BENCH := $(BUILD)/tests/bench/systems $(BUILD)/tests/bench/physics $(BUILD)/tests/bench/region_sight $(BUILD)/tests/bench/preview
FUZZ := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SUPPORT := $(filter-out $(FUZZ:=.o),$(call find_objects,tests/fuzz))

EXAMPLES := $(sort $(shell find scenarios -type f ! -path '*/.*'))

VERSION := $(shell sed -n 's/.*FOGSIM_VERSION "\(.*\)"/\1/p' core/include/fogsim/version.h)
# Before 1.0, every minor version has its own ABI.
ABI_VERSION := $(basename $(VERSION))
SONAME := libfogsim.so.$(ABI_VERSION)
SHARED_LIBRARY := libfogsim.so.$(VERSION)
CODEC_MODULE := libfogsim_codecs.so.$(VERSION)
CMAKE_FILES := $(BUILD)/fogsim-config.cmake $(BUILD)/fogsim-config-version.cmake
INSTALL_INPUTS := $(BUILD)/fogsim.1 $(BUILD)/fogsim.bash $(BUILD)/fogsim.pc $(CMAKE_FILES)
# Only the README, which is not installed, shows street.webp.
MANUAL := $(filter-out docs/street.webp,$(wildcard docs/*.md docs/*.c docs/*.webp))

.PHONY: all demo test bench fuzz fuzzers install uninstall deb clean packages test-packages check-packages language
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/fogsim $(BUILD)/libfogsim.a $(BUILD)/$(SHARED_LIBRARY) $(BUILD)/$(CODEC_MODULE)

demo: packages
	@$(MAKE) --no-print-directory -j$$(nproc) all
	$(BUILD)/fogsim run scenarios/dungeon.json --frames 300 --out out/dungeon

test: test-packages
	@$(MAKE) --no-print-directory -j$$(nproc) all $(INSTALL_INPUTS) $(TESTS)
	@$(MAKE) --no-print-directory -j$$(nproc) --keep-going --output-sync $(TESTS:=.run)

# Some tests run make, and must not inherit this jobserver.
$(TESTS:=.run): %.run:
	@env -u MAKEFLAGS -u MAKELEVEL CC='$(CC)' FOGSIM=$(abspath $(BUILD)/fogsim) $* 2>&1

bench: $(BUILD)/fogsim $(BENCH)
	BUILD=$(BUILD) tests/bench/run

fuzz:
	@$(PACKAGES) install build fuzz
	@$(MAKE) --no-print-directory -j$$(nproc) fuzzers BUILD=$(BUILD)/fuzz CC=clang-22 \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'
	@sh tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZERS)
fuzzers: $(FUZZ)

install uninstall: export ROOT := $(DESTDIR)$(PREFIX)

install: all $(INSTALL_INPUTS)
	install -D $(BUILD)/fogsim "$$ROOT/bin/fogsim"
	install -Dm644 -t "$$ROOT/lib" $(BUILD)/libfogsim.a $(BUILD)/$(SHARED_LIBRARY) $(BUILD)/$(CODEC_MODULE)
	ln -sf $(SHARED_LIBRARY) "$$ROOT/lib/$(SONAME)"
	ln -sf $(SONAME) "$$ROOT/lib/libfogsim.so"
	install -Dm644 -t "$$ROOT/include/fogsim" core/include/fogsim/*.h
	install -Dm644 -t "$$ROOT/lib/pkgconfig" $(BUILD)/fogsim.pc
	install -Dm644 -t "$$ROOT/lib/cmake/fogsim" $(CMAKE_FILES)
	install -Dm644 -t "$$ROOT/share/man/man1" $(BUILD)/fogsim.1
	install -Dm644 $(BUILD)/fogsim.bash "$$ROOT/share/bash-completion/completions/fogsim"
	install -Dm644 -t "$$ROOT/share/doc/fogsim" LICENSE CHANGELOG.md $(MANUAL)

uninstall:
	cd "$$ROOT" && rm -rf bin/fogsim $(addprefix lib/,libfogsim.a libfogsim.so $(SONAME) $(SHARED_LIBRARY) $(CODEC_MODULE)) \
	    include/fogsim lib/pkgconfig/fogsim.pc lib/cmake/fogsim share/man/man1/fogsim.1 \
	    share/bash-completion/completions/fogsim share/doc/fogsim

deb:
	@$(PACKAGES) install build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -s -j$$(nproc) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/fogsim
	@sh .ci/deb $(BUILD)/deb $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)

# Prints the compiler flags, for tools that parse the sources.
language:
	@printf '%s\n' $(LANGUAGE)

PACKAGES := CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' FONT='$(FONT)' sh .ci/packages
packages:
	@$(PACKAGES) install build draw
test-packages:
	@$(PACKAGES) install build draw test
check-packages:
	@$(PACKAGES) check build

# CI overrides these two to link the program with the core of another compiler.
PROGRAM ?= $(BUILD)/fogsim
CORE_ARCHIVE ?= $(BUILD)/core.a
$(PROGRAM): $(CLI) $(RENDER) $(CORE_ARCHIVE)
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/fogsim.1: $(BUILD)/fogsim
	@$< --manual >$@
$(BUILD)/fogsim.bash: $(BUILD)/fogsim
	@$< --completion >$@
$(BUILD)/fogsim.pc $(CMAKE_FILES): $(BUILD)/%: core/api/%.in core/include/fogsim/version.h Makefile
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/; s/@ABI_VERSION@/$(ABI_VERSION)/; s/@SCENARIO_LIBS@/$(SCENARIO_LIBS)/' $< >$@

$(BUILD)/core.a: $(CORE)
	@rm -f $@ && $(AR) qcs $@ $^

# Hidden visibility does not prevent clashes in a static link, so every internal symbol is renamed. The members stay
# separate, so that a program links only the systems that it calls.
$(BUILD)/libfogsim.a: $(BUILD)/core.a
	@echo "  AR $@"
	@$(NM) --extern-only --defined-only $< >$(BUILD)/core.symbols
	@awk 'NF == 3 && $$3 !~ /^fogsim_/ && !seen[$$3]++ { print $$3, "fogsim_internal_" $$3 }' \
	    $(BUILD)/core.symbols >$(BUILD)/core.renames
	@$(OBJCOPY) --redefine-syms=$(BUILD)/core.renames $< $@

$(BUILD)/$(SHARED_LIBRARY): $(CORE)
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -o $@ $^ -Wl,--as-needed $(SCENARIO_LIBS) -lm
	@ln -sf $(SHARED_LIBRARY) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $(BUILD)/libfogsim.so

# Draco and meshoptimizer are C++ libraries. Only a compressed model loads this module, and with it the C++ runtime.
$(BUILD)/$(CODEC_MODULE): modules/mesh_codecs.cpp core/import/model/gltf/mesh_codecs.h Makefile | check-packages
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CC) -x c++ -std=c++23 -I. -Wall -Wextra -Wconversion -Wshadow $(CPPFLAGS) -O2 -fPIC -fvisibility=hidden $(LDFLAGS) \
	    -shared -Wl,-soname,$(CODEC_MODULE) -o $@ $< -ldraco -lmeshoptimizer -lstdc++

# Tests and fuzzers link from thin archives, so that each includes only the objects that it references.
$(BUILD)/program.a: $(filter-out %/main.o %/checked_malloc.o,$(CLI)) $(RENDER)
$(BUILD)/test_support.a: $(TEST_SUPPORT)
$(BUILD)/program.a $(BUILD)/test_support.a:
	@rm -f $@ && $(AR) qcsT $@ $^

$(TESTS) $(BENCH): %: %.o $(BUILD)/test_support.a $(BUILD)/program.a $(BUILD)/core.a
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka -lresolv $(LIBS)

$(FUZZ): %: %.o $(FUZZ_SUPPORT) $(BUILD)/program.a $(BUILD)/core.a
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=file_read -o $@ $^ $(LIBS)

define COMPILE
@mkdir -p $(@D)
@echo "  CC $<"
@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(OPTIMIZATION) $(OBJECT_FLAGS) $(SIMD_FLAGS) -MMD -MP -c -o $@ $<
endef

$(BUILD)/%.o: %.c Makefile | check-packages
	$(COMPILE)

# Loops over pixels and vertices need the vectorizer of -O3.
$(filter $(BUILD)/render/image/% $(BUILD)/render/geometry/% $(BUILD)/render/trace/% $(BUILD)/render/quality/% %/surface_table.o %/shadow_page.o %/mirror_pass.o %/contact_field.o $(KERNEL)% $(BUILD)/render/hud/% $(BUILD)/core/fracture/% $(BUILD)/core/shatter/% \
    %/bvh.o %/kd_tree.o %/png_decode_fast.o,$(RENDER) $(CORE)): OPTIMIZATION := $(if $(filter -O2,$(CFLAGS)),-O3)

$(KERNEL)_avx2.o $(PHYSICS_KERNEL)_avx2.o: SIMD_FLAGS := -DKERNEL_AVX2 -mavx2 -mbmi -mbmi2
$(KERNEL)_avx512.o: SIMD_FLAGS := -DKERNEL_AVX512 -mavx512f -mavx512dq -mavx512bw -mavx512vl
$(KERNEL_BUILDS): $(KERNEL)_%.o: render/shading/kernel/entry_points.c Makefile | check-packages
	$(COMPILE)
$(PHYSICS_KERNEL)_avx2.o: core/physics/kernel/entry_points.c Makefile | check-packages
	$(COMPILE)
# The physics kernel has at most 8 lanes, whatever CFLAGS enables.
$(PHYSICS_KERNEL).o $(PHYSICS_KERNEL)_avx2.o: SIMD_FLAGS += $(if $(IS_X86),-mno-avx512f)

# The same objects make both libraries. Only FOGSIM_API is exported, and objcopy cannot rename symbols in LTO bytecode.
$(CORE): OBJECT_FLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-lto

# The table of embedded examples. It depends on the directories too, so that removing a file updates it.
$(BUILD)/cli/platform/embedded_examples.o: OBJECT_FLAGS := --embed-dir=. -DFOGSIM_EXAMPLE_TABLE='"$(BUILD)/examples.inc"'
$(BUILD)/cli/platform/embedded_examples.o: $(BUILD)/examples.inc
$(BUILD)/examples.inc: $(EXAMPLES) $(shell find scenarios -type d) Makefile
	@mkdir -p $(@D)
	@for file in $(EXAMPLES); do \
	    printf '{"%s", (const char *)(const unsigned char[]){\n#embed <%s> suffix(,)\n0}, %d},\n' \
	        "$${file#scenarios/}" "$$file" "$$(wc -c <"$$file")"; \
	done >$@
$(BUILD)/core/scenario/load/shape_library.o: core/scenario/load/prefabs.json

-include $(patsubst %.o,%.d,$(CORE) $(RENDER) $(CLI) $(TEST_SUPPORT) $(FUZZ_SUPPORT)) $(TESTS:=.d) $(FUZZ:=.d) $(BENCH:=.d)
