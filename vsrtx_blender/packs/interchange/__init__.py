"""Other PBR formats: LabPBR and Bedrock texture sets."""
