apiVersion: v2
name: hellapagos
description: The Hellapagos game service, with its own NATS cluster or on an existing one
type: application
version: 0.1.0
appVersion: "0.1.0"
# The image has no shell, so pods pause with the preStop sleep action.
kubeVersion: ">=1.30.0-0"
