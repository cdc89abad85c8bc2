# A step waits for deliveries, but not for a poller, so these scenarios use `until`.
# A poller that looks for the second time has dealt with what it saw the first.
extends: base.yaml
matrix: {mode: [{name: poll, looks: 2}]}
