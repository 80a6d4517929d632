CROSS_COMPILE = $(COMPILER)/usr/bin/riscv64-unknown-elf-
LIBC = $(COMPILER)/usr/lib/picolibc/riscv64-unknown-elf
CFLAGS += -march=rv32imc -mabi=ilp32

# Debian has no libraries for rv32imc. Those for rv32im use a subset of its instructions.
LINK = $(CC) -march=rv32im -mabi=ilp32 -nostdlib -Wl,--gc-sections -o $@ $^ \
	-L$(LIBC)/lib/rv32im/ilp32 -lm -lc -lgcc
