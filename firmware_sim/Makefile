# Cross-compiles the head unit for every target. Run it as `make firmware` from the project's root.
CLANG ?= clang-19
LINKER ?= ld.lld-19
PYTHON ?= ../.venv/bin/python
OUT := ../build/firmware
MODEL := ../models/de.model
TOWNS := ../models/de-towns.lex

TARGETS := cortex-m4 cortex-m55 aarch64 hexagon rv32im
PROGRAMS := $(basename $(notdir $(wildcard programs/*.c)))
CORE := $(wildcard ../csrc/*.c ../csrc/*/*.c)
HEADERS := $(wildcard ../csrc/*.h ../csrc/*/*.h ../csrc/*/*/*.h)
SHARED := head_unit.c display.c meter.c boards/memory.c
WRAPPED := gr_frontend_feed gr_network_step gr_units_score gr_viterbi_step

CFLAGS := -O2 -g -ffreestanding -ffunction-sections -fdata-sections -fomit-frame-pointer -fno-pic \
	-fno-stack-protector -fno-unwind-tables -Wall -Wextra -Wconversion -Werror -I../csrc \
	-I../csrc/include -I.
LDFLAGS := -nostdlib -static --ld-path=$(LINKER)

cortex-m4.flags := --target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=soft -meabi gnu
cortex-m4.board := boards/bare_metal.c boards/cortex-m/board.c -Tboards/cortex-m/mps2-an386.ld
cortex-m55.flags := --target=thumbv8.1m.main-none-eabi -mcpu=cortex-m55+nofp+mve -mfloat-abi=softfp \
	-meabi gnu
cortex-m55.board := boards/bare_metal.c boards/cortex-m/board.c -Tboards/cortex-m/mps3-an547.ld
aarch64.flags := --target=aarch64-linux-gnu
aarch64.board := boards/no_clock.c boards/linux-user/board.c
hexagon.flags := --target=hexagon-unknown-linux-musl -mv67 -mhvx -G0 -fuse-ld=lld
hexagon.board := boards/no_clock.c boards/linux-user/board.c boards/linux-user/hexagon_helpers.c
rv32im.flags := --target=riscv32-unknown-elf -march=rv32im -mabi=ilp32
rv32im.board := boards/bare_metal.c boards/no_clock.c boards/riscv-virt/board.c \
	-Tboards/riscv-virt/virt.ld

.PHONY: all tools
.SECONDARY:
.DELETE_ON_ERROR:
all: $(foreach target,$(TARGETS),$(PROGRAMS:%=$(OUT)/$(target)/%.elf))

tools:
	@for tool in $(CLANG) $(LINKER) nm qemu-system-arm qemu-system-riscv32 qemu-aarch64 qemu-hexagon; \
	do command -v $$tool >/dev/null || { echo "$$tool is missing. On Debian or Ubuntu:" \
		"apt-get install clang-19 lld-19 binutils qemu-system-arm qemu-system-misc qemu-user" >&2; \
		exit 1; }; done
	@mkdir -p $(OUT)

$(OUT)/model.c: $(MODEL) | tools
	$(PYTHON) -m pygrapheme compile $< -o $@
$(OUT)/towns.c: $(TOWNS) | tools
	$(PYTHON) -m pygrapheme compile $< -o $@

ARENA = $(shell $(PYTHON) -c 'import pygrapheme; print(pygrapheme.Model("$(MODEL)").arena_bytes)')
COMPILE = $(CLANG) $($(1).flags) $(CFLAGS) -Wno-unused-command-line-argument

define rules
$(OUT)/$(1)/%.o: ../csrc/%.c $(HEADERS) Makefile | tools
	@mkdir -p $$(@D) && $(COMPILE) -std=c99 -c $$< -o $$@

$(OUT)/$(1)/%.image.o: $(OUT)/%.c
	@mkdir -p $$(@D) && $(COMPILE) -c $$< -o $$@

# The whole core as one object. It may ask for memcpy, memset and integer division, and nothing
# else, so it uses no floats, heap or stdio; and it may have no writable data.
$(OUT)/$(1)/core.o: $(CORE:../csrc/%.c=$(OUT)/$(1)/%.o)
	@$(LINKER) -r --unique $$^ -o $$@
	@! nm $$@ | grep -E ' [UbBdDcCsSgG] ' | grep -vE ' (memcpy|memset|__hexagon_memcpy.*|__hexagon_u?(div|mod)si3|\$$$$.*)$$$$'

$(OUT)/$(1)/%.elf: programs/%.c $(addprefix $(OUT)/$(1)/,core.o model.image.o towns.image.o) \
		$(SHARED) $(wildcard *.h boards/*.* boards/*/*.*)
	@echo "Linking $$@"
	@$(COMPILE) $(LDFLAGS) -std=gnu11 -DARENA_BYTES=$$(ARENA) -Wl,--gc-sections \
		$(WRAPPED:%=-Wl,--wrap=%) $$< $(SHARED) $($(1).board) $$(filter %.o,$$^) -o $$@
endef
$(foreach target,$(TARGETS),$(eval $(call rules,$(target))))
