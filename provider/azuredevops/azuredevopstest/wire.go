package azuredevopstest

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

type collection[T any] struct {
	Count int `json:"count"`
	Value []T `json:"value"`
}

type exception struct {
	Message   string `json:"message"`
	TypeKey   string `json:"typeKey"`
	ErrorCode int    `json:"errorCode"`
	EventID   int    `json:"eventId"`
}

type frameworkError struct {
	Count int                      `json:"count"`
	Value struct{ Message string } `json:"value"`
}

type location struct {
	ID              string `json:"id"`
	Area            string `json:"area"`
	ResourceName    string `json:"resourceName"`
	RouteTemplate   string `json:"routeTemplate"`
	ResourceVersion int    `json:"resourceVersion"`
	MinVersion      string `json:"minVersion"`
	MaxVersion      string `json:"maxVersion"`
	ReleasedVersion string `json:"releasedVersion"`
}

type connection struct {
	User struct {
		ID         string `json:"id"`
		Name       string `json:"providerDisplayName"`
		Descriptor string `json:"subjectDescriptor"`
	} `json:"authenticatedUser"`
}

type identity struct {
	ID          string `json:"id"`
	DisplayName string `json:"displayName"`
	Descriptor  string `json:"descriptor"`
}

func identityOf(a fakeforge.Account) identity {
	kind := "aad."
	if a.Bot {
		kind = "svc."
	}
	return identity{ID: a.UUID(), DisplayName: a.Login, Descriptor: kind + base64.RawURLEncoding.EncodeToString([]byte(a.UUID()))}
}

type reviewer struct {
	identity
	Vote       int  `json:"vote"`
	IsRequired bool `json:"isRequired,omitempty"`
}

type commit struct {
	CommitID         string   `json:"commitId"`
	Comment          string   `json:"comment,omitempty"`
	CommentTruncated bool     `json:"commentTruncated,omitempty"`
	Parents          []string `json:"parents,omitempty"`
}

type pullRequest struct {
	ID          int      `json:"pullRequestId"`
	Status      string   `json:"status"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	CreatedBy   identity `json:"createdBy"`
	Repository  struct {
		Name    string `json:"name"`
		Project struct {
			Name       string `json:"name"`
			Visibility string `json:"visibility"`
		} `json:"project"`
	} `json:"repository"`
	SourceRefName         string     `json:"sourceRefName"`
	TargetRefName         string     `json:"targetRefName"`
	MergeStatus           string     `json:"mergeStatus"`
	LastMergeSourceCommit commit     `json:"lastMergeSourceCommit"`
	LastMergeTargetCommit commit     `json:"lastMergeTargetCommit"`
	LastMergeCommit       commit     `json:"lastMergeCommit,omitzero"`
	Reviewers             []reviewer `json:"reviewers"`
	SupportsIterations    bool       `json:"supportsIterations"`
}

type iteration struct {
	ID      int       `json:"id"`
	Source  commit    `json:"sourceRefCommit"`
	Target  commit    `json:"targetRefCommit"`
	Common  commit    `json:"commonRefCommit"`
	Created time.Time `json:"createdDate"`
}

type item struct {
	Path             string `json:"path,omitempty"`
	ObjectID         string `json:"objectId,omitempty"`
	OriginalObjectID string `json:"originalObjectId,omitempty"`
	GitObjectType    string `json:"gitObjectType,omitempty"`
	IsFolder         bool   `json:"isFolder,omitempty"`
}

type change struct {
	TrackingID       int    `json:"changeTrackingId,omitempty"`
	Type             string `json:"changeType"`
	Item             item   `json:"item"`
	OriginalPath     string `json:"originalPath,omitempty"`
	SourceServerItem string `json:"sourceServerItem,omitempty"`
}

type iterationChanges struct {
	Entries  []change `json:"changeEntries"`
	NextSkip int      `json:"nextSkip,omitempty"`
}

type commitDiffs struct {
	AllChangesIncluded bool     `json:"allChangesIncluded,omitempty"`
	Changes            []change `json:"changes"`
	CommonCommit       string   `json:"commonCommit,omitempty"`
}

type thread struct {
	ID        int64          `json:"id"`
	Status    status         `json:"status,omitempty"`
	Comments  []comment      `json:"comments"`
	Place     *place         `json:"threadContext"`
	Context   *threadContext `json:"pullRequestThreadContext"`
	IsDeleted bool           `json:"isDeleted"`
	Published time.Time      `json:"publishedDate,omitzero"`
}

type place struct {
	FilePath   string    `json:"filePath"`
	RightStart *position `json:"rightFileStart,omitempty"`
	RightEnd   *position `json:"rightFileEnd,omitempty"`
	LeftStart  *position `json:"leftFileStart,omitempty"`
	LeftEnd    *position `json:"leftFileEnd,omitempty"`
}

type position struct {
	Line   int `json:"line"`
	Offset int `json:"offset"`
}

type threadContext struct {
	TrackingID int           `json:"changeTrackingId,omitempty"`
	Iterations iterationPair `json:"iterationContext,omitzero"`
	Tracking   *tracking     `json:"trackingCriteria,omitempty"`
}

type iterationPair struct {
	First  int `json:"firstComparingIteration"`
	Second int `json:"secondComparingIteration"`
}

type tracking struct {
	iterationPair
	FilePath   string    `json:"origFilePath"`
	RightStart *position `json:"origRightFileStart,omitempty"`
	RightEnd   *position `json:"origRightFileEnd,omitempty"`
}

type comment struct {
	ID          int        `json:"id"`
	ParentID    int        `json:"parentCommentId"`
	Author      identity   `json:"author"`
	Content     string     `json:"content,omitempty"`
	Type        string     `json:"commentType"`
	IsDeleted   bool       `json:"isDeleted,omitempty"`
	UsersLiked  []identity `json:"usersLiked"`
	Published   time.Time  `json:"publishedDate"`
	LastUpdated time.Time  `json:"lastUpdatedDate"`
}

// A status is a name in replies, and a name or a number in requests.
type status string

var statuses = []status{"unknown", "active", "fixed", "wontFix", "closed", "byDesign", "pending"}

func (s *status) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	for number, name := range statuses {
		if text == strconv.Itoa(number) || strings.EqualFold(text, string(name)) {
			*s = name
			return nil
		}
	}
	return fmt.Errorf("%s is not a thread status", data)
}

func (s status) blocks() bool { return s == "active" || s == "pending" }

func (s status) resolved() bool { return slices.Contains(statuses[1:], s) && !s.blocks() }
