# Run by ../interpreter.py, which sets ARCH, BUILD, COMPILER and SOURCE. Writes only into BUILD.
include $(SOURCE)/py/mkenv.mk

# Each target.mk sets CROSS_COMPILE, LIBC, the processor's CFLAGS, and the command LINK.
include $(ARCH)/target.mk

include $(TOP)/py/py.mk

CFLAGS += -I. -I$(TOP) -I$(BUILD) -isystem $(LIBC)/include
CFLAGS += -std=gnu99 -Os -Wall -fsingle-precision-constant

MODULES = binascii deflate hashlib heapq json os platform random re time uctypes
SRC_C = main.c files.c hal.c memory.c
SRC_C += $(MODULES:%=extmod/mod%.c) extmod/vfs.c extmod/vfs_reader.c shared/libc/printf.c
SRC_QSTR += $(SRC_C)
OBJ = $(PY_CORE_O) $(SRC_C:%.c=$(BUILD)/%.o)

all: $(BUILD)/micropython

$(BUILD)/start.o: $(ARCH)/start.s
	$(CC) $(CFLAGS) -c -o $@ $<

$(BUILD)/micropython: $(OBJ) $(BUILD)/start.o
	$(LINK)

include $(TOP)/py/mkrules.mk
