//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/quietplant/quietplant/csp"
)

// peer is another solver at work on one instance. It reports its seconds, or that it needs more than the limit.
type peer struct {
	name string
	run  func(limit float64) (seconds float64, finished bool)
}

// fastestPeer runs the peers one after another, the favourite first, and stops each once it is slower than the best.
func fastestPeer(peers []peer, favourite string) (name string, seconds float64) {
	if i := slices.IndexFunc(peers, func(p peer) bool { return p.name == favourite }); i > 0 {
		peers[0], peers[i] = peers[i], peers[0]
	}
	name, seconds = "none in 30 s", 30
	for _, p := range peers {
		if own, finished := p.run(seconds); finished && own < seconds {
			name, seconds = p.name, own
		}
	}
	return name, seconds
}

// exactPeers find a solution, or prove it unique: clasp by listing the models, and the others by refuting the twin.
func exactPeers(l *lab, path string, rule csp.Rule, certifying bool) []peer {
	models, exclude, key := "-n1", []string(nil), []string(nil)
	if certifying {
		models, exclude, key = "-n0", []string{"--exclude", path + ".key"}, []string{path + ".key"}
	}
	export := func(name string, more ...string) string {
		l.run(append([]string{l.quietplant, "convert", "-f", path, l.path(name)}, more...)...)
		return l.path(name)
	}
	process := func(name string, args ...string) peer {
		return peer{name, func(limit float64) (float64, bool) {
			u := l.runFor(time.Duration(limit*float64(time.Second)), args...)
			return u.seconds, !u.timedOut
		}}
	}
	peers := []peer{
		process("clasp CNF", "clasp", "-q", models, export("plain.cnf")),
		process("clasp OPB", "clasp", "-q", models, export("plain.opb")),
		process("CaDiCaL", "cadical", "-q", export("twin.cnf", exclude...)),
		process("CryptoMiniSat", cryptoMiniSat(export("twin.xnf", exclude...))...),
	}
	if rule.K() < 6 {
		return peers
	}
	return slices.Insert(peers, 0, peer{"CP-SAT", func(limit float64) (seconds float64, finished bool) {
		out := l.run(append([]string{"python3", "bench/baseline/cpsat.py", path, figure(limit)}, key...)...).stdout
		var status string
		_, err := fmt.Sscan(out, &status, &seconds)
		check(err)
		return seconds, status != "UNKNOWN"
	}})
}

// cryptoMiniSat is the command line that leaves room for the matrix of the XORs.
func cryptoMiniSat(path string) []string {
	return []string{
		"cryptominisat5", "--verb", "0", "--maxmatrixrows", "100000", "--maxmatrixcols", "100000",
		"--autodisablegauss", "0", path,
	}
}
