package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/golang-jwt/jwt/v5"
	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/github"
)

// asApp reaches GitHub as an App, with a new installation token for each call. The client may be nil.
func asApp(id, keyFile string, client *http.Client) (provider.Provider, error) {
	pem, err := os.ReadFile(keyFile)
	if err != nil {
		return nil, err
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(pem)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", keyFile, err)
	}
	mint := func(ctx context.Context, ref provider.Ref) (string, error) {
		issued := time.Now().Add(-time.Minute) // GitHub's clock may be behind ours.
		claims := jwt.RegisteredClaims{Issuer: id, IssuedAt: jwt.NewNumericDate(issued), ExpiresAt: jwt.NewNumericDate(issued.Add(5 * time.Minute))}
		signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
		if err != nil {
			return "", err
		}
		apps := sdk.NewClient(client).WithAuthToken(signed).Apps
		installation, _, err := apps.FindRepositoryInstallation(ctx, ref.Owner, ref.Repo)
		if err != nil {
			return "", err
		}
		token, _, err := apps.CreateInstallationToken(ctx, installation.GetID(), nil)
		return token.GetToken(), err
	}
	return github.New(provider.Config{TokenSource: mint, HTTPClient: client})
}
