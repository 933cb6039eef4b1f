SwaggerUIBundle({ url: "/api/schema/", dom_id: "#reference", validatorUrl: null, tagsSorter: "alpha", filter: true });
