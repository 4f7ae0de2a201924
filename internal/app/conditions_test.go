package app_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
)

func TestOnlyAProviderMeetsItsConditionAndForOnePlayer(t *testing.T) {
	t.Parallel()
	server, provider := startWithProvider(t)
	owner, sara, twin := server.SignUp("Organiser"), server.SignUp("Sara"), server.SignUp("Twin")
	signedIn, members := owner.Host(object{"conditions": object{"signed_in": true}}), owner.Host(object{"conditions": object{"provider": true}})

	newPasskey(t).add(twin).Expect(http.StatusCreated)
	signedIn.As(twin).Send("join").OK()
	members.As(twin).Send("join").Refused(http.StatusForbidden, protocol.ConditionUnmet)

	provider.visit(sara, "/v1/me/provider", subject{id: "sara"}).Expect(http.StatusCreated)
	signedIn.As(sara).Send("join").OK()
	members.As(sara).Send("join").OK()

	sara.Do(http.MethodDelete, "/v1/me/sign-ins/"+methodsOf(sara)[0].ID, nil).Expect(http.StatusNoContent)
	provider.visit(twin, "/v1/me/provider", subject{id: "sara"}).Expect(http.StatusCreated)
	assert.Equal(t, "provider_used", reasonOf(members.As(twin).Send("join").Expect(http.StatusForbidden)))

	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	members.As(twin).Send("join").OK()
}
