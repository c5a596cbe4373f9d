// Package stagetest builds the inputs for the tests of review's stages.
//
// Files and findings go in. Out comes a [Call]: a pull request on the in-memory forge,
// read, with the verdict placed and matched, from which a test runs one stage.
package stagetest
