# Debian has no compiler for the ESP32, so this uses the ESP8266's: see windowed.s and link.sh.
CROSS_COMPILE = $(COMPILER)/usr/bin/xtensa-lx106-elf-
LIBC = $(COMPILER)/usr/lib/xtensa-lx106-elf
CFLAGS += -mabi=windowed -mtext-section-literals -Ixtensawin -Wa,xtensawin/windowed.s
LINK = sh xtensawin/link.sh $(CROSS_COMPILE) $(LIBC)/lib $@ $^
