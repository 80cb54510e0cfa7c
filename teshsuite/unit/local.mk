check_PROGRAMS += teshsuite/unit/engines teshsuite/unit/keepers teshsuite/unit/parts
SCRIPT_TESTS += teshsuite/unit/checks.sh
