// Writes api.d.ts from the OpenAPI document of the server as it is in this checkout.
import { writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { startServer } from '../test/server.js';

const server = await startServer();
const text = await (await fetch(`${server.url}/openapi.json`)).text().finally(server.stop);

// The document lets every list be null, as any Go slice can be. The server sends a list, or leaves the field out.
const neverNull = (key, value) => (key === 'type' && Array.isArray(value) && value.includes('array') ? 'array' : value);
const { openapi, info, components } = JSON.parse(text, neverNull);
const types = await openapiTS({ openapi, info, components }, { defaultNonNullable: false });
writeFileSync(new URL('api.d.ts', import.meta.url), astToString(types));
