// Package faultsim is the seeded simulation of one partition under faults. It is all tests. The
// coordinator's core, the ledger and the drawing of views are the real ones; time, the streams,
// the network and the players are simulated, on one goroutine and from one seed.
package faultsim
