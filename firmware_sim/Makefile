# Cross-compiles the head unit for every target. Run it as `make firmware` from the project's root.
CLANG ?= clang-19
LINKER ?= ld.lld-19
PYTHON ?= ../.venv/bin/python
OUT := ../build/firmware
MODEL := ../models/de.model
TOWNS := ../models/de-towns.lex

TARGETS := cortex-m4 cortex-m55 aarch64 hexagon rv32im
CORE := $(wildcard ../csrc/*.c ../csrc/*/*.c)
HEADERS := $(wildcard ../csrc/*.h ../csrc/*/*.h *.h boards/*.h boards/*.ld boards/*/*.ld)
PROGRAM := head_unit.c display.c meter.c boards/memory.c
WRAPPED := gr_frontend_feed gr_network_step gr_units_score gr_viterbi_step

CFLAGS := -O2 -g -ffreestanding -ffunction-sections -fdata-sections -fomit-frame-pointer -fno-pic \
	-fno-stack-protector -fno-unwind-tables -Wall -Wextra -Wconversion -Werror -I../csrc \
	-I../csrc/include -I.
LDFLAGS := -nostdlib -static --ld-path=$(LINKER) -Wno-unused-command-line-argument

cortex-m4.flags := --target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=soft -meabi gnu
cortex-m4.board := boards/bare_metal.c boards/cortex-m/board.c -Tboards/cortex-m/mps2-an386.ld
cortex-m55.flags := --target=thumbv8.1m.main-none-eabi -mcpu=cortex-m55+nofp+mve -mfloat-abi=softfp \
	-meabi gnu
cortex-m55.board := boards/bare_metal.c boards/cortex-m/board.c -Tboards/cortex-m/mps3-an547.ld
aarch64.flags := --target=aarch64-linux-gnu
aarch64.board := boards/no_clock.c boards/linux-user/board.c
hexagon.flags := --target=hexagon-unknown-linux-musl -mv67 -mhvx -G0 -fuse-ld=lld
hexagon.board := boards/no_clock.c boards/linux-user/board.c boards/linux-user/hexagon_division.c
rv32im.flags := --target=riscv32-unknown-elf -march=rv32im -mabi=ilp32
rv32im.board := boards/bare_metal.c boards/no_clock.c boards/riscv-virt/board.c \
	-Tboards/riscv-virt/virt.ld

.PHONY: all tools
.SECONDARY:
.DELETE_ON_ERROR:
all: $(TARGETS:%=$(OUT)/%.elf)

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

# The whole core as one object. It may ask for memcpy, memset and integer division, and nothing
# else, so it uses no floats, heap or stdio; and it may have no writable data.
$(OUT)/%.core.o: $(CORE) $(HEADERS) Makefile | tools
	@echo "Compiling the core for $*"
	@rm -rf $(OUT)/$* && mkdir $(OUT)/$*
	@for source in $(CORE); do $(CLANG) $($*.flags) $(CFLAGS) -std=c99 -Wno-unused-command-line-argument \
		-c $$source -o $(OUT)/$*/$$(basename $$source .c).o || exit 1; done
	@$(LINKER) -r --unique $(OUT)/$*/*.o -o $@
	@! nm $@ | grep -E ' [UbBdDcCsSgG] ' | grep -vE ' (memcpy|memset|__hexagon_u?(div|mod)si3|\$$.*)$$'

ARENA = $(shell $(PYTHON) -c 'import pygrapheme; print(pygrapheme.Model("$(MODEL)").arena_bytes)')

$(OUT)/%.elf: $(OUT)/%.core.o $(OUT)/model.c $(OUT)/towns.c $(PROGRAM) $(wildcard boards/*.c boards/*/*.c)
	@echo "Linking $@"
	@$(CLANG) $($*.flags) $(CFLAGS) $(LDFLAGS) -std=gnu11 -DARENA_BYTES=$(ARENA) -Wl,--gc-sections \
		$(WRAPPED:%=-Wl,--wrap=%) $(PROGRAM) $($*.board) $(OUT)/model.c $(OUT)/towns.c $< -o $@
