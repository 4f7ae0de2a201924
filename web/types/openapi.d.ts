// As much of an OpenAPI document as the API page reads.
declare namespace OpenAPI {
  interface Document {
    info: { description?: string; 'x-set-up': string };
    tags: Tag[];
    paths: Record<string, Record<string, Operation>>;
    components: { schemas: Record<string, Schema> };
  }
  interface Tag {
    name: string;
    description: string;
  }
  interface Operation {
    operationId: string;
    summary: string;
    description?: string;
    tags?: string[];
    security: object[];
    parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
    requestBody?: { content: Content };
    responses: Record<string, { description: string; content?: Content }>;
    'x-codeSamples'?: { source: string }[];
    'x-messages'?: Message[];
  }
  type Route = Operation & { method: string; path: string };
  type Content = Record<string, { schema?: Schema; example?: unknown }>;
  interface Message {
    name: string;
    from: string;
    description: string;
    schema?: Schema;
    example?: unknown;
  }
  interface Schema {
    $ref?: string;
    type?: string | string[];
    description?: string;
    enum?: unknown[];
    items?: Schema;
    properties?: Record<string, Schema>;
    required?: string[];
  }
}
