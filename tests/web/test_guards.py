import pytest

from plywise.web import caps

JSON = {"content-type": "application/json"}


def test_the_page_loads_under_a_strict_policy(server, page):
    response = page.goto(server.url)
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert page.get_by_role("navigation").get_by_role("link").all_inner_texts() == ["Play", "Tree lab"]


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test:80", "127.0.0.1@example.test"])
def test_a_foreign_host_is_refused(client, host):
    assert client.get("/", headers={"host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(client, origin):
    assert client.get("/", headers={"origin": origin}).status_code == 403


def test_a_tunnel_may_use_another_port(client):
    assert client.get("/", headers={"host": "localhost:9", "origin": "http://localhost:9"}).status_code == 200


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["with a length", "in chunks"])
def test_a_large_request_is_refused(client, wrap):
    response = client.post("/api/tables", content=wrap(b" " * (caps.REQUEST_BYTES + 1)), headers=JSON)
    assert response.status_code == 413
    assert "limit of 1 MB" in response.json()["error"]["message"]
