CROSS_COMPILE = $(COMPILER)/usr/bin/arm-none-eabi-
LIBC = $(COMPILER)/usr/lib/picolibc/arm-none-eabi
CPU = -mthumb -mcpu=cortex-m33 -mfloat-abi=softfp -mfpu=fpv5-sp-d16
CFLAGS += $(CPU)

# Linux would refuse to map the program at the linker's default address, which is too low.
LINK = $(CC) $(CPU) -nostdlib -Wl,--gc-sections,-Ttext-segment=0x400000 -o $@ $^ \
	-L$(LIBC)/lib/thumb/v8-m.main+fp/softfp -lm -lc -lgcc
