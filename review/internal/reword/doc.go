// Package reword tells which findings say in other words what the pull request shows
// already. What a [match.Board] leaves unpaired goes into [Ask], and from there to a
// [dedup.Matcher], once in each call. Out of [Fold] comes the board with each rewording
// linked to its original, where the code bears the matcher out.
package reword
