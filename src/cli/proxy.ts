/** Node's `fetch` ignores HTTPS_PROXY and its like. This makes it follow them, except to this machine. */
export async function followProxyVariables(variables: NodeJS.ProcessEnv): Promise<void> {
  if (!['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].some((name) => variables[name])) return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  const given = variables.no_proxy ?? variables.NO_PROXY ?? '';
  if (given !== '*')
    setGlobalDispatcher(new EnvHttpProxyAgent({ noProxy: `${given},localhost,127.0.0.1,[::1]` }));
}
