# The chart is rendered with no cluster only if it has no keys to make.
existingSecret: hellapagos
