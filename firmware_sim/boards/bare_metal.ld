/* The board's own script gives the regions BOOT, FLASH, RAM and STORAGE. */
ENTRY(reset)
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > BOOT
    .text : { *(.text*) *(.rodata*) *(.srodata*) . = ALIGN(4); } > FLASH
    .stack (NOLOAD) : ALIGN(16) { stack_bottom = .; . += 8K; stack_top = .; } > RAM
    .data : ALIGN(4) { data_start = .; *(.data*) *(.sdata*) data_end = .; } > RAM AT > FLASH
    .bss (NOLOAD) : ALIGN(4) { zero_start = .; *(.bss*) *(.sbss*) zero_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame*) }
    data_source = LOADADDR(.data);
    storage = ORIGIN(STORAGE);
}
