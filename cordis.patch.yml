# The latch denies every tool while the guard is not running. To switch the plugin off, disable both rows.
- insert:
    - id: undo-guard
      name: dsh-undo-guard
    - id: undo-guard-latch
      name: dsh-undo-guard/latch
