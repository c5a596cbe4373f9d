// Package actions plans what a verdict asks to be done about existing threads.
//
// The actions, the ledger and the board go into [Plan]. Out come the replies and
// changes of state to write, a row for each action, and the rulings from which
// package life decides the states of our own findings.
package actions
