# Builds the fuzz targets; `python -m tests.fuzz` calls it.
CLANG ?= clang-19
OUT := ../../build/fuzz
CORE := $(wildcard ../../csrc/*.c ../../csrc/*/*.c)
HEADERS := $(wildcard ../../csrc/*.h ../../csrc/*/*.h ../../csrc/*/*/*.h *.h)
COMPILE := $(CLANG) -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -I../../csrc \
	-I../../csrc/include

.SECONDARY:

# The inner loops have no branches worth steering by, and counting their comparisons is slow.
$(OUT)/core/%.o: ../../csrc/%.c $(HEADERS)
	@mkdir -p $(@D)
	@$(COMPILE) $(if $(filter kernels/% audio/spectrum base/image,$*),,-fsanitize=fuzzer-no-link) \
		-c $< -o $@

$(OUT)/harness.o: harness.c $(HEADERS)
	@mkdir -p $(@D) && $(COMPILE) -c $< -o $@

$(OUT)/%/run: %.c $(OUT)/harness.o $(CORE:../../csrc/%.c=$(OUT)/core/%.o)
	@mkdir -p $(@D) && $(COMPILE) -fsanitize=fuzzer $^ -o $@
