// Package azuredevops is the provider for Azure DevOps Services and Server.
//
// [provider.Config.BaseURL] is required. It is the address of the organisation
// or collection, and the project is [provider.Ref.Owner]:
//
//	https://dev.azure.com/contoso
//	https://contoso.visualstudio.com
//	https://tfs.example.com/tfs/DefaultCollection
//
// The token is a personal access token with the scope Code (Read & write), a
// Microsoft Entra token, or a pipeline's System.AccessToken. Its identity needs
// "Contribute to pull requests" on the repository, and "Contribute" on the
// target branch to merge.
//
// Azure DevOps has no reviews, so each thread is a request of its own. It has
// no unified diff either: the provider makes one from the blobs of the wanted
// files. A thread is posted against the push that brought the reviewed commit,
// and is carried to the latest push by comparing blobs, as the service's own
// tracking misses many. That costs a request for each earlier push that has
// threads, and one for the files that have changed under them.
//
// A branch policy can hold a merge back until every thread is resolved. So that
// only findings do that, summaries and praise start as [Closed];
// [WithInformationalStatus] and [WithFindingStatus] choose otherwise.
//
// An approval is the vote "Approved", or "Approved with suggestions" beside open
// findings. A request for changes is "Waiting for author". A vote is tied to no
// commit, so it outlives a push unless a policy resets it.
//
// A status is tied to the push that brought its commit. The part of its name
// before the last slash is its genre. It blocks a merge only under a status
// policy for that name, which should reset on new changes.
package azuredevops
