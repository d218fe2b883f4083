"""Limits on input, each well above real use. Anything past one is refused before the work starts."""

MIB = 1 << 20

FILE_BYTES = 256 * MIB
IMAGE_SIDE = 4096
JSON_DEPTH = 256
VARIANTS_PER_TYPE = 100_000
VARIANTS = 1_000_000  # over all loaded types
VARIANT_MATCHES = 10_000_000  # one type's variants times its skipVariants and allowedVariants patterns
ZIP_UNPACKED_BYTES = 4096 * MIB
ZIP_ENTRIES = 500_000
PATTERN_SECONDS = 0.5  # of one regular expression on one code
PATTERN_REPEATS = 100_000  # the product of its counts in { }
INHERITANCE_DEPTH = 64
PATCHED_VALUES = 1_000_000  # that `copy` patches may add to one file
EXTRUDED_SIDE = 512  # a flat item with a larger picture is one slab
