"""Other PBR formats: LabPBR, SEUS and Bedrock texture sets."""
