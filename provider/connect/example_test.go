package connect_test

import (
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/connect"
)

func ExampleOpen() {
	// A program passes os.Getenv. These are the variables of a GitLab CI job.
	variables := map[string]string{
		"GITLAB_CI":                          "true",
		"CI_API_V4_URL":                      "https://git.example.com/api/v4",
		"CI_PROJECT_PATH":                    "shop/backend/cart",
		"CI_MERGE_REQUEST_IID":               "7",
		"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "1a2b3c4d",
		"CI_COMMIT_SHA":                      "9f8e7d6c",
		"GITLAB_TOKEN":                       "a-project-access-token",
	}
	target, err := connect.Open("", func(name string) string { return variables[name] })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(target.Kind, target.BaseURL, target.Ref)
	fmt.Println("head", target.Head, "checked out as", target.Checkout)
	// Output:
	// gitlab https://git.example.com shop/backend/cart#7
	// head 1a2b3c4d checked out as 9f8e7d6c
}

func ExampleParse() {
	fmt.Println(connect.Parse("https://dev.azure.com/contoso/Web%20Shop/_git/cart/pullrequest/7?_a=files"))
	fmt.Println(connect.Parse("git.example.com/shop/cart/pulls/7/files", connect.WithKind(connect.Gitea)))
	// Output:
	// {azuredevops https://dev.azure.com/contoso Web Shop/cart#7} <nil>
	// {gitea https://git.example.com shop/cart#7} <nil>
}
