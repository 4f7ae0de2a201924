existingSecret: my-keys
nats:
  enabled: false
  tls: { secretName: nats-ca }
  external:
    urls: ["tls://nats-a.example:4443", nats-b.example]
    coreSecret: nats-core
    gatewaySecret: nats-gateway
    credsFile: true
